import type { CheckLog, RunRef } from '../../host/contract.ts'
import { LogButton } from '../components/checks/LogButton.tsx'
import { useCheckLog } from '../hooks/useCheckLog.ts'

export function CheckLogDownload({ run, log }: { run: RunRef; log: CheckLog }) {
  return <LogButton log={log} {...useCheckLog(run, log.id)} />
}
