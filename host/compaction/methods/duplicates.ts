import { HIDDEN } from '../../prompts/compaction.ts'
import { fileAccessOf } from '../files.ts'
import { groupsOf } from '../groups.ts'
import type { Candidate, CompactionMethod, ViewNode } from '../types.ts'
import { folder } from './folded.ts'
import { hide, protectedToolsOption, sparing, WORKING_TOOLS } from './shared.ts'

const sortKeys = (_key: string, value: unknown): unknown =>
  typeof value === 'object' && value !== null && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value

const signatureOf = (result: ViewNode): string => JSON.stringify([result.toolName, result.args], sortKeys)

/** About the length of the notice, so a shorter result is not worth hiding. */
const NOTICE_CHARS = 100

/** Each call of these returns what is new since the last, so a later one does not stand in for an earlier. */
const STREAMING_TOOLS = ['job_output', 'terminal_read', 'terminal_send', 'wait_agent']

export const duplicates: CompactionMethod<{ errorTurns: number; supersededReads: boolean; protectedTools: string[] }> =
  {
    id: 'duplicates',
    name: { en: 'Duplicates and errors', zh: '重复与错误' },
    summary: {
      en: 'Hides repeated calls and the inputs of old failed ones.',
      zh: '隐藏重复的调用，以及较早失败调用的输入。',
    },
    details: {
      en:
        'Of calls with the same tool and arguments, the latest keeps its result. ' +
        'A group whose calls all failed is folded into the start of its error.',
      zh: '工具和参数都相同的调用只保留最新的结果。全部失败的调用组会被折叠，只留下错误信息的开头。',
    },
    options: [
      {
        key: 'errorTurns',
        type: 'number',
        label: { en: 'Fold failed calls after (turns)', zh: '失败的调用在几轮后折叠' },
        default: 4,
        min: 1,
        integer: true,
      },
      {
        key: 'supersededReads',
        type: 'boolean',
        label: { en: 'Hide reads of files that were changed later', zh: '隐藏之后被修改过的文件的读取结果' },
        default: false,
      },
      protectedToolsOption([...WORKING_TOOLS, ...STREAMING_TOOLS]),
    ],
    recall: () => true,
    plan(view, { errorTurns, supersededReads, protectedTools }) {
      const { mayHide, mayFold } = sparing(protectedTools)
      const candidates: Candidate[] = []
      const repeated = new Set<string>()
      const changed = new Set<string>()

      for (const group of groupsOf(view.nodes).toReversed()) {
        const isOld = view.turn - group.assistant.turn >= errorTurns
        if (isOld && group.results.every(result => result.isError) && mayFold(group)) {
          candidates.push(folder(view)([group]))
          continue
        }
        for (const result of group.results.toReversed()) {
          const signature = signatureOf(result)
          const access = fileAccessOf(result)
          if (result.chars > NOTICE_CHARS && mayHide(result)) {
            if (repeated.has(signature)) candidates.push(hide(view, result, HIDDEN.repeated))
            else if (supersededReads && access?.kind === 'read' && changed.has(access.path)) {
              candidates.push(hide(view, result, HIDDEN.outdated))
            }
          }
          // A failed call replaces nothing.
          if (result.isError) continue
          repeated.add(signature)
          if (access?.kind === 'change') changed.add(access.path)
        }
      }
      return candidates
    },
  }
