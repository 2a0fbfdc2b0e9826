/** Reads DSH's content blocks, and cuts their text into excerpts and pages. */
import { RECALL_WORDING } from '../prompts/recall.ts'
import type { Block, TextBlock } from './types.ts'

interface CallBlock {
  type: 'tool-call'
  id: string
  name: string
  arguments: string
}

export const isText = (block: Block): block is TextBlock => block.type === 'text'
export const isCall = (block: Block): block is CallBlock => block.type === 'tool-call'

export const textBlocks = (text: string): TextBlock[] => [{ type: 'text', text }]

export const textOf = (content: readonly Block[]): string =>
  content
    .filter(isText)
    .map(block => block.text)
    .join('')

/** Everything in a message, calls and reasoning included. */
export function spellOut(content: readonly Block[]): string {
  return content
    .map(block => {
      if (isText(block)) return block.text
      if (isCall(block)) return `${RECALL_WORDING.callLabel(block.name)}\n${block.arguments}`
      return 'text' in block ? `[${block.type}]\n${block.text}` : `[${block.type}]`
    })
    .join('\n')
}

export const recallId = (message: { type: string; rootSeq: number }): string =>
  `${message.type === 'tool' ? 'r' : 'c'}${message.rootSeq}`

/** One line of at most `limit` characters, never cut inside a surrogate pair. */
export function excerpt(text: string, limit: number): string {
  const line = text
    .slice(0, limit * 4)
    .replace(/\s+/g, ' ')
    .trim()
  const cut = line.length > limit || text.length > limit * 4
  return cut ? `${line.slice(0, limit - 1).replace(/\p{Surrogate}$/u, '')}…` : line
}

export const pageCount = (text: string, pageChars: number): number => Math.max(1, Math.ceil(text.length / pageChars))

/** Pages count from 1. A cut that would split a surrogate pair moves one unit back. */
export function pageText(text: string, page: number, pageChars: number): string {
  const cut = (at: number): number => ((text.codePointAt(at - 1) ?? 0) > 0xffff ? at - 1 : at)
  return text.slice(cut((page - 1) * pageChars), cut(page * pageChars))
}
