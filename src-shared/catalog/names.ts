/** A catalog's names, in its order. */
export const namesIn = <Name extends string>(catalog: Record<Name, unknown>) => Object.keys(catalog) as Name[]
