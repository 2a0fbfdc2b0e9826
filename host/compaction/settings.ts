/** Reads settings, typed or stored, against the methods that are registered now. */
import type { CompactionSettings, FieldProblem, SettingsForm } from '../contract/compaction.ts'
import { trim } from './methods/trim.ts'
import type { Registered } from './registry.ts'
import type { MethodOption, OptionValue } from './types.ts'

type Range = Pick<MethodOption, 'min' | 'max' | 'integer'>
type Fault = Omit<FieldProblem, 'field'>

/** What DSH's presets use. Retention must stay below the threshold even when only one of them is set. */
export const STOCK = { thresholdPercent: 80, retainPercent: 16 }

export const DEFAULTS = {
  steps: [],
  minSavingTokens: 256,
  namedReadTokens: 20_000,
  automatic: { enabled: true, thresholdPercent: null, retainPercent: null, retries: null, summaryModel: null },
} satisfies CompactionSettings

/** Takes full-width digits and thousands separators. "1,5" is neither, so it is no number. */
function numberOf(given: unknown): number {
  if (typeof given !== 'string') return typeof given === 'number' ? given : Number.NaN
  const text = given.normalize('NFKC').replace('。', '.').trim()
  return /^-?(\d+|[1-9]\d{0,2}(,\d{3})+)?(\.\d+)?$/.test(text)
    ? Number.parseFloat(text.replaceAll(',', ''))
    : Number.NaN
}

function faultOf(value: number, { min, max, integer }: Range): Fault | undefined {
  if (!Number.isFinite(value)) return { rule: 'number' }
  if (integer && !Number.isInteger(value)) return { rule: 'integer' }
  if (min !== undefined && value < min) return { rule: 'min', limit: min }
  if (max !== undefined && value > max) return { rule: 'max', limit: max }
}

/** A value with a problem is replaced by its default, so the settings are always usable. */
export function readSettings(
  form: SettingsForm,
  methods: ReadonlyMap<string, Registered>,
): { settings: CompactionSettings; problems: FieldProblem[] } {
  const problems: FieldProblem[] = []

  function readNumber<T>(field: string, given: unknown, range: Range, fallback: T): number | T {
    const value = numberOf(given)
    const fault = faultOf(value, range)
    if (fault) problems.push({ field, ...fault })
    return fault ? fallback : value
  }

  function readOption(field: string, given: OptionValue | undefined, option: MethodOption): OptionValue {
    if (given === undefined) return option.default
    if (option.type === 'number') return readNumber(field, given, option, option.default)
    if (option.type === 'list' && (typeof given === 'string' || typeof given === 'object')) {
      const items = typeof given === 'string' ? given.split(/[,，、;；\r\n]/) : given
      return items.map(item => item.trim()).filter(item => item !== '')
    }
    if (typeof given === option.type) return given
    problems.push({ field, rule: 'type' })
    return option.default
  }

  function readAutomatic(key: 'thresholdPercent' | 'retainPercent' | 'retries', range: Range): number | null {
    const given = form.automatic[key]
    return String(given ?? '').trim() === '' ? null : readNumber(`automatic.${key}`, given, range, null)
  }

  const given = new Map(form.steps.map(step => [step.id, step]))
  const steps = [...new Set([...given.keys(), ...methods.keys()])].flatMap(id => {
    const step = given.get(id)
    const options = methods
      .get(id)
      ?.info.options.map(
        option => [option.key, readOption(`steps.${id}.${option.key}`, step?.options[option.key], option)] as const,
      )
    return options ? { id, enabled: step?.enabled ?? id === trim.id, options: Object.fromEntries(options) } : []
  })
  const readTokens = (key: 'minSavingTokens' | 'namedReadTokens'): number =>
    readNumber(key, form[key] ?? DEFAULTS[key], { min: 0, integer: true }, DEFAULTS[key])
  const [minSavingTokens, namedReadTokens] = [readTokens('minSavingTokens'), readTokens('namedReadTokens')]

  const automatic = {
    ...form.automatic,
    retries: readAutomatic('retries', { min: 0, max: 10, integer: true }),
    thresholdPercent: readAutomatic('thresholdPercent', { min: 1, max: 100 }),
    retainPercent: readAutomatic('retainPercent', { min: 0, max: 100 }),
  }
  const threshold = automatic.thresholdPercent ?? STOCK.thresholdPercent
  const bothRead = !problems.some(({ field }) => field.endsWith('Percent') && field.startsWith('automatic.'))
  if (bothRead && (automatic.retainPercent ?? STOCK.retainPercent) >= threshold) {
    problems.push({ field: 'automatic.retainPercent', rule: 'below-threshold', limit: threshold })
    automatic.thresholdPercent = automatic.retainPercent = null
  }

  const settings: CompactionSettings = { steps, minSavingTokens, namedReadTokens, automatic }
  return { settings, problems }
}
