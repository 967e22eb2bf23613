/** Each shape as a mapping names it, and how an import says that it found one. */
export const SHAPES = {
  linked: "keys of other tables' rows",
  outline: "a first column that is written only where it changes",
  variants: "variants on rows below their product",
  sideways: "a column for each thing",
  sections: "rows under section titles",
  options: "pairs of name and value columns",
  attributes: "a row for each attribute and its value",
  groups: "groups of columns",
  qualified: "a row for each region or other qualifier",
} as const;

export type ShapeName = keyof typeof SHAPES;

export const SHAPE_NAMES = ["plain", ...(Object.keys(SHAPES) as ShapeName[])] as const;
