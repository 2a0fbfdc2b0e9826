import type { Dsh } from '../dsh/port.ts'
import type { Revisions } from '../storage/revisions.ts'

export interface RevisionServices {
  dsh: Dsh
  revisions: Revisions
}
