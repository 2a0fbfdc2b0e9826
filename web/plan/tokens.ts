import type { TFunction } from 'i18next'
import { type AttemptUsage, isComplete, totalTokens } from '../../host/contract.ts'

const UNITS: Record<string, number> = { '': 1, 'k': 1e3, 'm': 1e6, '万': 1e4, '亿': 1e8 }

/** Reads "2000000", "2,000,000", "2M" or "200万". Null is no limit, and undefined is no number of tokens. */
export function readTokenLimit(typed: string): number | null | undefined {
  const text = typed.normalize('NFKC').replace(/\s/g, '').toLowerCase()
  if (text === '') return null
  // With no unit, "1.500" may mean 1,500, and "1,5M" may mean 1.5M. Neither is guessed at.
  const [, whole, fraction = '', unit = ''] = /^(\d+|\d{1,3}(?:,\d{3})+)(?:(\.\d+)?([km万亿]))?$/.exec(text) ?? []
  const tokens = Math.round(Number(whole?.replaceAll(',', '') + fraction) * UNITS[unit]!)
  return Number.isSafeInteger(tokens) && tokens > 0 ? tokens : undefined
}

export const totalOf = (attempts: AttemptUsage[]) => ({ total: totalTokens(attempts), complete: isComplete(attempts) })

/** As in "12K tokens". If the count is not `complete`, it claims only a lower bound. */
export function tokensInBrief(t: TFunction, { total, complete }: { total: number; complete: boolean }) {
  // Without `formatParams`, i18next makes and keeps a formatter for each number.
  const values = { total, formatParams: { total: {} } }
  if (complete) return t('tokens.brief', values)
  return total > 0 ? t('tokens.atLeast', values) : t('tokens.notCounted')
}
