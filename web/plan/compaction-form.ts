/** What the Compaction panel works out from its fields. */
import type { SettingsForm, SummaryProvider } from '../../host/contract.ts'

/**
 * Whether both would show the same in every field. Saving turns typed text into numbers and lists, which changes
 * nothing.
 */
export function sameFields(a: Partial<SettingsForm>, b: Partial<SettingsForm>): boolean {
  const shown = (_key: string, value: unknown): unknown => {
    if (Array.isArray(value) && value.every(item => typeof item === 'string')) return value.join(', ')
    return typeof value === 'number' ? String(value) : (value ?? '')
  }
  return JSON.stringify(a, shown) === JSON.stringify(b, shown)
}

/** Where automatic compaction starts on models that are alike in that. */
export interface Threshold {
  models: string[]
  kind: 'asSet' | 'capped' | 'never'
  tokens: number
  percent: number
}

export const STOCK_THRESHOLD = 80

/** None while the field holds no usable number. */
export function thresholdsOf(
  typed: SettingsForm['automatic']['thresholdPercent'],
  providers: SummaryProvider[],
): Threshold[] {
  const wanted = Number(
    String(typed ?? '')
      .normalize('NFKC')
      .replace('。', '.')
      .trim() || STOCK_THRESHOLD,
  )
  if (!(wanted >= 1 && wanted <= 100)) return []
  const alike = new Map<string, Threshold>()
  for (const { name, window } of providers.flatMap(provider => provider.models)) {
    if (!window) continue
    const asSet = Math.floor(window.tokens * (wanted / 100))
    const tokens = Math.min(asSet, window.latestThreshold)
    const kind = tokens === asSet ? 'asSet' : tokens > 0 ? 'capped' : 'never'
    const percent = kind === 'asSet' ? wanted : Math.round((1000 * tokens) / window.tokens) / 10
    const key = `${tokens} ${percent}`
    alike.set(key, { kind, tokens, percent, models: [...new Set([...(alike.get(key)?.models ?? []), name])] })
  }
  return [...alike.values()]
}
