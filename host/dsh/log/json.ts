import * as v from 'valibot'

/** A model's arguments are logged as it sent them, well-formed or not. */
export function jsonOr<S extends v.GenericSchema>(schema: S): v.GenericSchema<unknown, v.InferOutput<S>> {
  return v.union([schema, v.pipe(v.string(), v.parseJson(), schema)]) as v.GenericSchema<unknown, v.InferOutput<S>>
}
