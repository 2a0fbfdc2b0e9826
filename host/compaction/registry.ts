/** The methods that can be steps. Ours and other plugins' come in through `register`. */
import * as v from 'valibot'
import type { MethodInfo } from '../contract/compaction.ts'
import { bulky } from './methods/bulky.ts'
import { duplicates } from './methods/duplicates.ts'
import { foldOld } from './methods/fold.ts'
import { trim } from './methods/trim.ts'
import type { CompactionMethod, CompactionMethods, MethodOption } from './types.ts'

const name = v.pipe(v.string(), v.nonEmpty(), v.maxLength(200))
const localized = v.object({ en: v.string(), zh: v.optional(v.string()) })
const finite = v.pipe(v.number(), v.finite())

const option = v.pipe(
  v.object({
    key: name,
    type: v.string(),
    label: localized,
    default: v.union([finite, v.boolean(), v.string(), v.array(v.string())]),
    min: v.optional(finite),
    max: v.optional(finite),
    integer: v.optional(v.boolean()),
  }),
  // The default decides how an option is edited, so a type that we do not know still works.
  v.transform((given): MethodOption => ({
    ...given,
    type: Array.isArray(given.default) ? 'list' : (typeof given.default as MethodOption['type']),
  })),
)

const description = v.object({
  id: name,
  name: localized,
  summary: v.optional(localized, { en: '' }),
  details: v.optional(localized, { en: '' }),
  options: v.optional(v.array(option), []),
  recall: v.optional(v.function()),
  plan: v.function(),
})

export interface Registered {
  info: MethodInfo
  method: CompactionMethod
}

export interface Registry extends CompactionMethods {
  methods: ReadonlyMap<string, Registered>
}

export function createRegistry(): Registry {
  const methods = new Map<string, Registered>()

  const register: CompactionMethods['register'] = method => {
    const parsed = v.safeParse(description, method)
    if (!parsed.success) {
      const [issue] = parsed.issues
      throw new TypeError(`Invalid compaction method (${v.getDotPath(issue) ?? 'not an object'}): ${issue.message}`)
    }
    const { recall: _recall, plan: _plan, ...info } = parsed.output
    if (methods.has(info.id)) throw new Error(`The compaction method "${info.id}" is already registered.`)
    const entry = { info: { ...info, problem: null }, method: method as CompactionMethod }
    methods.set(info.id, entry)
    return () => {
      if (methods.get(info.id) === entry) methods.delete(info.id)
    }
  }

  register(trim)
  register(bulky)
  register(duplicates)
  register(foldOld)
  return { register, methods }
}
