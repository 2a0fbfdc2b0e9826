/** Which of DSH's tool calls are known to change nothing. */
import * as v from 'valibot'
import { FINISH_PHASE, READ_PHASE_NOTES } from '../../contract/progress.ts'
import { jsonOr } from './json.ts'

export const DELEGATING_TOOLS = ['subagent', 'subagent_fork', 'spawn_teammate']

/** A code run counts by the calls inside it, a subagent by its result, and a file tool by the edits that succeed. */
const READING_TOOLS = new Set([
  ...DELEGATING_TOOLS,
  'read',
  'read_image',
  'glob',
  'grep',
  'web_fetch',
  'web_search',
  'skill',
  'job_list',
  'job_output',
  'ask_user_question',
  'exit_plan_mode',
  'todo_write',
  'get_goal',
  READ_PHASE_NOTES,
  'restore_context',
  'restore_compacted',
  'run_code',
  'write',
  'edit',
  'str_replace_editor',
])

const READING_COMMAND =
  /^(cd|ls|pwd|cat|head|tail|wc|grep|rg|tree|echo|which|stat|sed -n|find(?!.* -(delete|exec))|git (status|diff|log|show|ls-files))(\s|$)/

/** These make a reading command write a file, or run another. */
const MAY_WRITE = /[>`]|[$<]\(| --(output|pre|in-place)\b| -f(print|ls)|\btree\b.* -o|\bsed\b.* -\w*i/

const shellCall = jsonOr(v.object({ command: v.string() }))

export function onlyReads(name: string, callArguments: unknown): boolean {
  if (name !== 'bash') return READING_TOOLS.has(name)
  const call = v.safeParse(shellCall, callArguments)
  if (!call.success) return false
  const command = call.output.command.replace(/\d?>\s?(\/dev\/null|&\d)/g, '')
  return (
    !MAY_WRITE.test(command) &&
    command
      .trim()
      .split(/[;&|\n]+/)
      .every(part => READING_COMMAND.test(part.trim()))
  )
}

/** These act on DSH or on other agents, or have what they start count as an action of its own. */
const FILELESS_TOOLS = new Set([
  FINISH_PHASE,
  'workflow',
  'send_message',
  'interrupt_agent',
  'list_subagent_models',
  'create_goal',
  'update_goal',
  'present',
])

/** Tells whether a call may change any file while it runs. A code run can do that without a call inside it. */
export function isCommand(name: string, callArguments: unknown): boolean {
  return name === 'run_code' || !(onlyReads(name, callArguments) || FILELESS_TOOLS.has(name))
}
