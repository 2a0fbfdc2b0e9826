import type { Compactor } from '../compaction/compactor.ts'
import type { Failure, Language } from '../contract.ts'
import type { AdoptionServices } from '../runs/adoption/services.ts'
import type { StartServices } from '../runs/start/services.ts'

/** The routes out of a review compact a history, start a run, or adopt a run that began in place. */
export interface ApprovalServices extends StartServices, Omit<AdoptionServices, 'watching'> {
  compactor: Compactor
  /** The migration could not read a file, in which any plan may have a run. */
  unmigrated: Failure | null
  /** The latest page's language is used where no request names one. */
  page: { language: Language }
}
