/** Each fact from a document has a relation of its own, which holds its question. Such a relation's id starts so. */
export const STATED = "stated:";

export const isStated = (relation: string): boolean => relation.startsWith(STATED);
