/** Format 4 calls an attempt's `passed` `acknowledged`, and keeps all of an undo's pairs of checkpoints in one list. */
import * as v from 'valibot'

const undo = v.pipe(
  v.looseObject({ pair: v.optional(v.unknown()) }),
  v.transform(({ pair, ...rest }) => ({ ...rest, pairs: pair ? [pair] : [] })),
)

const attempt = v.pipe(
  v.looseObject({ passed: v.optional(v.boolean()) }),
  v.transform(({ passed, ...rest }) => ({ ...rest, acknowledged: passed })),
)

const record = v.looseObject({
  run: v.looseObject({ attempts: v.array(attempt), undos: v.optional(v.array(undo)), undoing: v.optional(undo) }),
})

export const toFormat4 = (stored: unknown): object => v.parse(record, stored)
