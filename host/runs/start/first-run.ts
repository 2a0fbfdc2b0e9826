/** Completes a plan's first run with how things stand at its start. The preview and the start both come through here. */
import { LIMITS } from '../../contract.ts'
import { isGuarded, type Run } from '../model/run.ts'
import type { StartServices } from './services.ts'

export async function asThingsStand(
  { checkpoints, trials }: Pick<StartServices, 'checkpoints' | 'trials'>,
  composed: Run,
  wishes: { automatic?: boolean; trials?: string[] },
): Promise<Run> {
  const { location, division } = composed.setup
  const [run, paths = []] = await Promise.all([
    trials.addTo(composed, wishes.trials),
    isGuarded(composed, 0) ? checkpoints.heads.uncommittedAround(location.directory) : undefined,
  ])
  const named = paths.slice(0, LIMITS.uncommittedFiles)
  const uncommitted = named.length > 0 ? { paths: named, more: paths.length - named.length } : undefined
  return { ...run, setup: { ...run.setup, uncommitted }, automatic: division && wishes.automatic ? 'on' : 'off' }
}
