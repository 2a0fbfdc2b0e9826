/** Which of two permissions allows less, and what follows for a remembered one. */
import type { Permission } from '../contract.ts'
import { REVIEWED_PERMISSION } from '../dsh/port.ts'

/** From the narrowest. Under review the sandbox is open, but a model may refuse each call. */
const REACHES = ['read-only', 'workspace-write', REVIEWED_PERMISSION, 'danger-full-access']

const reachOf = ({ id, sandbox }: Permission): number => REACHES.indexOf(id === REVIEWED_PERMISSION ? id : sandbox)

/** A sandbox mode that we do not know is neither narrower nor wider than any other. */
export function isNarrower(one: Permission, other: Permission): boolean {
  const [reach, otherReach] = [reachOf(one), reachOf(other)]
  if (reach < 0 || otherReach < 0) return false
  // The policy `never` refuses whatever `ask` would put to the user.
  return reach === otherReach ? one.approval === 'never' && other.approval === 'ask' : reach < otherReach
}

/**
 * The most that later fresh starts may get, after one that ran with `given`. The user chose it either in the dialog, or
 * by narrowing the planner. Full access limits nothing.
 */
export function limitToRemember(given: Permission, own: Permission, usual: Permission | null): Permission | undefined {
  const isChosen = given.id !== own.id || (usual !== null && isNarrower(given, usual))
  return isChosen && reachOf(given) < REACHES.length - 1 ? given : undefined
}
