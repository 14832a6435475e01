/** Entities by id, in the order of their definition. */
export class Index<Entity> extends Map<string, Entity> {
  readonly all: readonly Entity[] = [...this.values()];

  static of<Entity extends { readonly id: string }>(entities: readonly Entity[]): Index<Entity> {
    return new Index(entities.map((entity) => [entity.id, entity]));
  }

  /** For an id that the load, or the caller, has checked. */
  at(id: string): Entity {
    const entity = this.get(id);
    if (entity === undefined)
      throw new RangeError(`The game has no "${id}". Is this state from another game?`);
    return entity;
  }
}
