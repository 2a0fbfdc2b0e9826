import type { Dsh } from '../dsh/port.ts'
import { Revisions } from '../storage/revisions.ts'

export interface RevisionServices {
  dsh: Dsh
  revisions: Revisions
}
