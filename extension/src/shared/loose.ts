/** Schemas for what a site sends, where one changed part must not spoil the rest. */

import * as v from "valibot";

/** A part that may be missing or changed. */
export const maybe = <T extends v.GenericSchema>(schema: T) => v.fallback(v.optional(schema), undefined);

/** A list, without the items that don't fit. Anything else is an empty list. */
export const those = <T extends v.GenericSchema>(schema: T) =>
  v.pipe(
    v.fallback(v.array(maybe(schema)), []),
    v.transform((items) => items.filter((item) => item !== undefined) as v.InferOutput<T>[]),
  );

export const integer = maybe(v.pipe(v.number(), v.safeInteger()));

/** An id that a site sends now as a string, now as a number. */
export const id = v.pipe(v.union([v.string(), v.number()]), v.transform(String));
