/** One who is told when something it uses has changed or failed. */
export interface User {
  wake(): void;
  /** For news that may wait a few frames, as what is drawn meanwhile is right. */
  wakeInTurn(): void;
  fail(error: Error): void;
}
