/**
 * The message that stands in for adjacent call groups: the assistant's prose as it was, and a line for each group.
 * Once the outputs are gone these lines are most of what can still be saved, and each only has to say which id to
 * restore.
 */
import { FOLD_WORDING, NOTICE } from '../../prompts/compaction.ts'
import { excerpt, recallId, textBlocks } from '../content.ts'
import { PATH_KEYS, stringArgument } from '../files.ts'
import type { Group } from '../groups.ts'
import type { Candidate, ToolCall, View, ViewNode } from '../types.ts'

const SUBJECT_KEYS = ['pattern', 'description', 'query', 'url', 'name', 'id']
const [PATH_CHARS, SUBJECT_CHARS, COMMAND_CHARS, ERROR_CHARS] = [80, 48, 16, 32]

function failureOf(result: ViewNode | undefined): string {
  if (!result?.isError) return ''
  return result.text.startsWith(NOTICE)
    ? FOLD_WORDING.failed
    : FOLD_WORDING.failedWith(excerpt(result.text, ERROR_CHARS))
}

/** Folds runs of groups, which it must be given in context order. */
export function folder({ recallTool }: View): (groups: readonly Group[]) => Candidate {
  /** The path that each file name last stood for. */
  const paths = new Map<string, string>()

  /** In full the first time, then by its name. */
  function fileAt(path: string): string {
    const name = path.split(/[\\/]/).at(-1) || path
    const known = paths.get(name) === path
    paths.set(name, path)
    return excerpt(known ? name : path, PATH_CHARS)
  }

  return groups => {
    let lastPath: string | undefined

    /**
     * A file is named unless it is the last one again. Of any other call, prose says more than the start of a command
     * could.
     */
    function subjectOf({ args }: ToolCall, hasProse: boolean): string {
      const path = stringArgument(args, ['pattern']) === undefined ? stringArgument(args, PATH_KEYS) : undefined
      if (path !== undefined) return path === lastPath ? '' : fileAt((lastPath = path))
      if (hasProse) return ''
      const subject = stringArgument(args, SUBJECT_KEYS)
      const command = stringArgument(args, ['command'])?.replace(/^\s*cd \S+\s*&&/, '') ?? ''
      return subject === undefined ? excerpt(command, COMMAND_CHARS) : excerpt(subject, SUBJECT_CHARS)
    }

    function linesOf({ assistant, results }: Group): string[] {
      const resultOf = new Map(results.map(result => [result.callId, result]))
      const calls: { text: string; count: number }[] = []
      for (const call of assistant.calls) {
        const text =
          `${call.name} ${subjectOf(call, assistant.text !== '')}`.trimEnd() + failureOf(resultOf.get(call.id))
        if (calls.at(-1)?.text === text) calls.at(-1)!.count++
        else calls.push({ text, count: 1 })
      }
      const done = FOLD_WORDING.group(recallId(assistant), calls)
      return assistant.text === '' ? [done] : [assistant.text, done]
    }

    return {
      type: 'fold',
      startSeq: groups[0]!.assistant.seq,
      endSeq: groups.at(-1)!.results.at(-1)!.seq,
      content: textBlocks(FOLD_WORDING.heading(recallTool) + groups.flatMap(linesOf).join('\n')),
    }
  }
}
