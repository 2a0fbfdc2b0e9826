import type { Compactor } from '../compaction/compactor.ts'
import type { Failure, Language } from '../contract.ts'
import type { AdoptionServices } from '../runs/adoption/services.ts'
import type { StartServices } from '../runs/start/services.ts'

/** The routes out of a review compact a history, start a run, or adopt one that began in place. */
export interface ApprovalServices extends StartServices, Omit<AdoptionServices, 'watching'> {
  compactor: Compactor
  /** A file that the migration could not read. Any plan may have a run there. */
  unmigrated: Failure | null
  /** The language of the latest page, for where no request names one. */
  page: { language: Language }
}
