import { Camera, Quaternion, Vector3 } from 'three';
import { View } from '../../core/view';

/** How far ahead the camera's travel, and its turning, are followed. */
const TRAVEL_SECONDS = 1;
const TURN_SECONDS = 0.4;
const MOST_TURN_RADIANS = Math.PI / 4;

const position = new Vector3();
const turn = new Quaternion();
const scale = new Vector3();

/** Where the camera will be if it goes on as it has. */
export class Heading {
  readonly view = new View();
  isMoving = false;
  private readonly ahead = new Camera();
  private readonly lastPosition = new Vector3();
  private readonly lastTurn = new Quaternion();
  private notedAt = NaN;

  /** `now` is the world's clock, and `size` that of the camera's own view. */
  follow(camera: Camera, now: number, size: Pick<View, 'widthPx' | 'heightPx'>): void {
    const { ahead, lastPosition, lastTurn } = this;
    const seconds = now - this.notedAt;
    if (seconds === 0) return;
    camera.matrixWorld.decompose(position, turn, scale);
    const angle = lastTurn.angleTo(turn);
    this.isMoving = seconds > 0 && !(position.equals(lastPosition) && turn.equals(lastTurn));
    if (this.isMoving) {
      ahead.position.lerpVectors(lastPosition, position, 1 + TRAVEL_SECONDS / seconds);
      const share = Math.min(TURN_SECONDS / seconds, MOST_TURN_RADIANS / angle);
      ahead.quaternion.slerpQuaternions(lastTurn, turn, 1 + share).normalize();
      ahead.projectionMatrix.copy(camera.projectionMatrix);
      ahead.updateMatrixWorld();
      this.view.follow(
        Object.defineProperty(ahead, 'reversedDepth', { value: camera.reversedDepth, configurable: true }),
        size.widthPx,
        size.heightPx,
      );
    }
    lastPosition.copy(position);
    lastTurn.copy(turn);
    this.notedAt = now;
  }
}
