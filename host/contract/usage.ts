/** Tokens, as the provider reported them. */
import { sameModel } from './models.ts'

export interface Tokens {
  /** What the provider's cache did not hold, including what was then written to it. */
  input: number
  cached: number
  /** Thinking included. */
  output: number
}

export interface ModelTokens extends Tokens {
  provider: string
  model: string
  /** The catalog's. It is never stored. */
  name?: string
}

export interface Usage {
  models: ModelTokens[]
  /** Requests for which the provider reported nothing, as when one is stopped, fails or breaks off. */
  unreported: number
}

export interface AttemptUsage extends Usage {
  position: number
  /** What is missing besides: the `session` has never been read for its tokens, or its `subagents` worked unseen. */
  unseen: 'session' | 'subagents' | null
}

export interface RunUsage {
  /** In the order in which they started. */
  attempts: AttemptUsage[]
  /** Once the total is above it, no executor or subagent makes another request. */
  limit: number | null
}

export function sumUsage(parts: readonly Usage[]): Usage {
  const models: ModelTokens[] = []
  for (const part of parts.flatMap(usage => usage.models)) {
    const sum = models.find(other => sameModel(other, part))
    if (sum) for (const kind of ['input', 'cached', 'output'] as const) sum[kind] += part[kind]
    else models.push({ ...part })
  }
  return { models, unreported: parts.reduce((count, { unreported }) => count + unreported, 0) }
}

export const totalTokens = (parts: readonly Usage[]): number =>
  parts.flatMap(({ models }) => models).reduce((sum, { input, cached, output }) => sum + input + cached + output, 0)

export const isComplete = (attempts: readonly AttemptUsage[]): boolean =>
  attempts.every(({ unreported, unseen }) => unreported === 0 && unseen === null)

export const isPastLimit = ({ attempts, limit }: RunUsage): boolean => limit !== null && totalTokens(attempts) > limit
