/** This file holds the system prompt section for plan mode. */
import type { Settings } from '../contract.ts'

/** The planner is told to use the first of these tools that it has. */
export const DELEGATION_TOOLS = ['spawn_teammate', 'subagent'] as const

const SELF_CONTAINED = `The plan may be carried out by an executor that has seen nothing of this conversation, so make it stand alone. It must give:
- Background: the problem, what the user wants, and the constraints they set.
- An evidence chain: each finding that the approach rests on, with the file, symbol or command output that shows it, and what follows from it. Mark what you assumed but did not verify.
- A handoff: the steps in order, the places to change, and how to check the result. Never point back to "the above" or to earlier messages.
If the work is large, divide it into phases, each under a heading of its own such as "Phase 1: …". End each phase in a state that can be checked, and with one line such as "Check: \`npm test\`": a shell command, run from the project's root, that exits with 0 only if the phase is done. It must end by itself, ask for no input, and neither deploy nor commit. Leave the line out where no command can tell. A plan without phases ends with one such line.`

const UNLIMITED_BUDGET =
  'Your token budget is unlimited. Do not cut investigation, tool calls or questions that you need answered in order to save tokens.'

function brainstorming(tool: string | undefined): string {
  const investigation =
    tool === undefined
      ? ['- Explore more than one approach, and verify the evidence for each before you choose.']
      : [
          '- Explore a small change alone: one that touches a few files and has an evident approach.',
          `- For anything larger, lead a team with the \`${tool}\` tool. Start at least two explorers in parallel, each with a scope of its own and told to change nothing.`,
          '- Give their findings to a separate drafter, who writes the first draft of the plan.',
          '- Verify their evidence yourself before you rely on it. You answer for the plan, and you submit it.',
        ]
  return [
    'Brainstorm before you settle on a plan.',
    ...investigation,
    '- Ask the user one short question at a time, and only when the answer could change the approach.',
    '- In the plan, sum up the rationale, the trade-offs and the assumptions.',
    // This line stays in the prompt at all times, since changing the system prompt would cost the planner its cache.
    'None of this applies when you are asked to review the result of a run: look at it yourself, and answer.',
  ].join('\n')
}

export function planGuidance(
  settings: Pick<Settings, 'brainstorming' | 'unlimitedBudget'>,
  delegationTool: string | undefined,
): string {
  return [
    SELF_CONTAINED,
    ...(settings.brainstorming ? [brainstorming(delegationTool)] : []),
    ...(settings.unlimitedBudget ? [UNLIMITED_BUDGET] : []),
  ].join('\n\n')
}
