/** Says each thing once on the console, however many components have cause to. */
export class Notices {
  private readonly said = new Set<string>();

  warn(message: string): void {
    if (this.isNew(message)) console.warn(`r3f-lod: ${message}`);
  }

  warnOfUnknownPart(id: string): void {
    this.warn(`the model has no part with the id ${JSON.stringify(id)}. getParts() lists those it has.`);
  }

  inform(message: string): void {
    if (this.isNew(message)) console.info(`r3f-lod: ${message}`);
  }

  private isNew(message: string): boolean {
    return this.said.size < this.said.add(message).size;
  }
}
