/** Checks what a method returned. Our own methods get no more trust than any other. */
import * as v from 'valibot'
import { BARE_NOTICE, HIDDEN, NOTICE, noticeFor } from '../prompts/compaction.ts'
import { isText, recallId, textBlocks, textOf } from './content.ts'
import type { Block, ViewNode } from './types.ts'

const content = v.pipe(v.array(v.custom<Block>(block => typeof block === 'object' && block !== null)), v.nonEmpty())
const candidates = v.array(
  v.variant('type', [
    v.object({ type: v.literal('result'), seq: v.number(), content }),
    v.object({ type: v.literal('fold'), startSeq: v.number(), endSeq: v.number(), content }),
  ]),
)

/** Replaces the nodes from `start` up to, but without, `end`. */
export interface Edit {
  type: 'result' | 'fold'
  start: number
  end: number
  content: readonly Block[]
}

/**
 * The edits in context order, less those that touch what must stay. `recallTool` is null for a method without recall.
 */
export function editsOf(returned: unknown, nodes: readonly ViewNode[], recallTool: string | null): Edit[] {
  const parsed = v.safeParse(candidates, returned, { abortEarly: true })
  if (!parsed.success) {
    throw new Error(
      `invalid candidate at ${v.getDotPath(parsed.issues[0]) ?? 'the top level'}: ${parsed.issues[0].message}`,
    )
  }
  const named = new Set(parsed.output.flatMap(item => (item.type === 'fold' ? [item.startSeq, item.endSeq] : item.seq)))
  const positions = new Map<number, number>()
  nodes.forEach(({ seq }, index) => named.has(seq) && positions.set(seq, index))
  const positionOf = (seq: number): number => positions.get(seq) ?? fail(`no node has seq ${seq}`)

  const edits = parsed.output
    .map((candidate): Edit => ({
      type: candidate.type,
      start: positionOf(candidate.type === 'fold' ? candidate.startSeq : candidate.seq),
      end: positionOf(candidate.type === 'fold' ? candidate.endSeq : candidate.seq) + 1,
      content: candidate.content,
    }))
    .sort((a, b) => a.start - b.start)

  return edits.flatMap((edit, index) => {
    const covered = nodes.slice(edit.start, edit.end)
    const first = covered[0] ?? fail(`the fold from seq ${nodes[edit.start]!.seq} ends before it starts`)
    if (index > 0 && edit.start < edits[index - 1]!.end) fail(`two candidates cover seq ${first.seq}`)
    const blocks = cleanBlocks(edit.content, first)

    if (edit.type === 'result') {
      if (first.type !== 'tool') fail(`seq ${first.seq} is not a tool result`)
      if (first.protected || first.text.startsWith(NOTICE)) return []
      const dropped = first.content.filter(block => !isText(block) && !blocks.includes(block))
      return { ...edit, content: [...(recallTool ? asNotice(blocks, [first], recallTool) : blocks), ...dropped] }
    }
    if (covered.some(node => node.type === 'user')) fail(`the fold from seq ${first.seq} covers a user message`)
    if (first.type === 'tool' || nodes[edit.end]?.type === 'tool') {
      fail(`the fold from seq ${first.seq} separates a call from its result`)
    }
    if (!covered.every(node => node.foldable)) return []
    return {
      ...edit,
      content: asNotice(
        blocks,
        covered.filter(node => node.type === 'assistant'),
        recallTool,
      ),
    }
  })
}

function fail(reason: string): never {
  throw new Error(`invalid candidate: ${reason}`)
}

/** Copies the text blocks. Any other block must be one that the result already has. */
function cleanBlocks(blocks: readonly Block[], node: ViewNode): Block[] {
  const clean = blocks.map(block => {
    // A method that cuts text at a fixed length can split an emoji, and providers reject the half.
    if (isText(block) && typeof block.text === 'string') return { type: 'text', text: block.text.toWellFormed() }
    return node.type === 'tool' && node.content.includes(block)
      ? block
      : fail(`seq ${node.seq} gets a block that is not text`)
  })
  return textOf(clean).trim() === '' ? fail(`seq ${node.seq} gets no text`) : clean
}

/** Adds a first line, unless the method wrote a notice that names every id itself. */
function asNotice(blocks: Block[], hidden: ViewNode[], recallTool: string | null): Block[] {
  const ids = recallTool ? hidden.map(recallId) : []
  const text = textOf(blocks)
  const named = new Set(text.match(/\b[rc]\d+\b/g))
  if (text.startsWith(NOTICE) && ids.every(id => named.has(id))) return blocks
  return [
    ...textBlocks(
      `${recallTool && ids.length > 0 ? noticeFor(HIDDEN.shortened, ids.join(', '), recallTool) : BARE_NOTICE}\n`,
    ),
    ...blocks,
  ]
}
