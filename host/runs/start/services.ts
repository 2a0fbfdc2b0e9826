import type { ExecutorServices } from '../executor/services.ts'
import type { FileServices } from '../files/services.ts'
import type { Trials } from './trials.ts'

/** Starting an attempt reads the earlier ones' changes, and may end the run that it replaces. */
export type StartServices = FileServices & ExecutorServices & { trials: Trials }
