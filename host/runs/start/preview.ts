/** Shows a drafted message to the user, with its size and whatever would keep it from being sent. */
import { countChars, type Failure, type Preview } from '../../contract.ts'
import { failureOf } from '../../contract/refusal.ts'
import type { Dsh, Session } from '../../dsh/port.ts'
import { join } from '../../prompts/quoting.ts'
import { locationOf } from '../model/workplace.ts'
import type { Draft } from './message.ts'

export type MessagePreview = Pick<
  Preview,
  'parts' | 'chars' | 'tokens' | 'contextTokens' | 'directory' | 'permission' | 'obstacle' | 'shown'
>

/** `probe` rejects with whatever would keep the message from being sent. */
export async function previewOf(
  dsh: Dsh,
  planner: Session,
  { run, order, parts, digest }: Draft,
  at: number,
  probe: () => Promise<unknown>,
): Promise<MessagePreview> {
  const { permission, preset } = run.setup
  const text = join(order.handoff.text, order.handoff.background)
  const tokens = dsh.countTokens(text)
  const obstacle: Failure | null = await probe().then(() => null, failureOf)
  // An estimate that fails must not keep the plan from running.
  const starting = await planner.startingTokens(preset).catch((error: unknown) => {
    dsh.warn(`could not estimate a new session's context: ${String(error)}`)
    return null
  })
  return {
    parts,
    chars: countChars(text),
    tokens,
    contextTokens: starting === null ? null : starting + tokens,
    directory: locationOf(run, order).directory,
    permission,
    obstacle,
    shown: { digest, at },
  }
}
