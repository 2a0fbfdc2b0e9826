import type { FileServices } from '../files/services.ts'
import type { ChecksUnderWay } from './checks-under-way.ts'

export interface ExecutorServices extends FileServices {
  checks: ChecksUnderWay
}
