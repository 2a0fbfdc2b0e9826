/** Keeps a start's choices for its workspace. */
import type { Choices, ExecuteRequest, Permission } from '../contract.ts'
import type { Dsh, Session } from '../dsh/port.ts'
import { permissionsOf } from '../runs/start/compose.ts'
import { isNarrower, limitToRemember } from '../session/permissions.ts'
import { openSession } from '../session/subject.ts'
import type { ApprovalServices } from './services.ts'

/** The permission is taken from the start itself, so no request can remember a fresh start and leave it out. */
export async function remember(
  { dsh, preferences }: Pick<ApprovalServices, 'dsh' | 'preferences'>,
  request: ExecuteRequest,
  choices: Choices,
): Promise<void> {
  const session = await openSession(dsh, request.review.sessionId)
  const { project } = session.location()
  const before = preferences.remembered(project)?.permission
  const permission = request.route === 'fresh' ? limitAfter(dsh, session, request.options.permission, before) : before
  return preferences.remember(project, { ...choices, ...(permission && { permission }) })
}

/** An earlier limit goes only when the user chooses another, or starts with more than it allows. */
function limitAfter(
  dsh: Dsh,
  planner: Session,
  givenId: string | undefined,
  before: Permission | undefined,
): Permission | undefined {
  const [own, ...others] = permissionsOf(dsh, planner)
  if (!own) return before
  const given = others.find(({ id }) => id === givenId) ?? own
  const stillHolds = before && !isNarrower(before, given)
  return limitToRemember(given, own, dsh.defaultPermission()) ?? (stillHolds ? before : undefined)
}
