/** Tells a plan that was touched up from another plan, without keeping its text. */
import { sha256 } from '../hash.ts'
import { wordsOf } from './markdown/words.ts'
import { isUnspaced } from './markdown/wrapping.ts'

const SAMPLED_PHRASES = 64

export interface Fingerprinted {
  /** A sample of the plan's phrases, hashed. */
  phrases?: number[]
  /** What earlier releases kept instead: a sample of its lines, hashed. */
  fingerprint?: string[]
}

/** FNV-1a. A long plan has tens of thousands of phrases, and SHA-256 would hold up the host. */
function hashOf(text: string): number {
  let hash = 0x81_1c_9d_c5
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x1_00_01_93)
  return hash >>> 0
}

/**
 * A phrase is two words, or three characters of a script without spaces. Only letters count, so that wrapping,
 * renumbering, ticking a box or a formatter changes none.
 */
function phrasesOf(plan: string): Set<number> {
  const letters = plan
    .normalize()
    .toLowerCase()
    .replace(/\[x\]|[^\p{L}\p{M}]/gu, ' ')
  const words = wordsOf(letters).filter(word => word.trim() !== '')
  return new Set(words.map((word, at) => hashOf(words.slice(at, at + (isUnspaced(word) ? 3 : 2)).join(' '))))
}

function linesOf(plan: string): Set<string> {
  const lines = plan.split('\n').map(line => line.replace(/\[x\]|\P{L}/giu, ''))
  return new Set(lines.filter(line => line !== '').map(line => sha256(line).slice(0, 8)))
}

export function fingerprintOf(plan: string): Fingerprinted {
  return { phrases: [...Uint32Array.from(phrasesOf(plan)).sort().subarray(0, SAMPLED_PHRASES)] }
}

function shareIn<T>(present: Set<T>, sample: T[]): number {
  return sample.length === 0 ? 1 : sample.filter(part => present.has(part)).length / sample.length
}

/** Those of which half the sample is still in `plan`, in their order, each with that share. */
export function resembling<T extends Fingerprinted>(plan: string, known: T[]): { match: T; share: number }[] {
  let phrases: Set<number> | undefined
  let lines: Set<string> | undefined
  return known
    .map(match => ({
      match,
      share: match.phrases
        ? shareIn((phrases ??= phrasesOf(plan)), match.phrases)
        : shareIn((lines ??= linesOf(plan)), match.fingerprint ?? []),
    }))
    .filter(({ share }) => share >= 0.5)
}
