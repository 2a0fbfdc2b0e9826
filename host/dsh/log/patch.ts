/** Reads what a call of `apply_patch` changed from its text. */
import * as v from 'valibot'
import type { Edit } from '../port.ts'
import { jsonOr } from './json.ts'

export const PATCH_TOOL = 'apply_patch'

/** A move names two files: the lines go with the second. */
const FILE_HEADER = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)/

const named = jsonOr(v.record(v.string(), v.unknown()))

/** The pinned hosts lack the tool, so the patch is taken from whichever argument holds it, or from the bare call. */
export function editsInPatch(callArguments: unknown): Omit<Edit, 'seq'>[] {
  const parsed = v.safeParse(named, callArguments)
  const texts = (parsed.success ? Object.values(parsed.output) : [callArguments]).filter(
    text => typeof text === 'string',
  )
  const patch = texts.find(text => text.includes('*** Begin Patch')) ?? ''
  const edits: Omit<Edit, 'seq'>[] = []
  for (const line of patch.split(/\r?\n/)) {
    const path = FILE_HEADER.exec(line)?.[1]?.trim()
    if (path) edits.push({ path, hunks: [] })
    if (line.startsWith('-')) edits.at(-1)?.hunks.push({ before: `${line.slice(1)}\n`, after: '' })
    if (line.startsWith('+')) edits.at(-1)?.hunks.push({ before: '', after: `${line.slice(1)}\n` })
  }
  return edits
}
