import { useTranslation } from 'react-i18next'
import { Toast, WarningIcon } from '../../dsh/primitives.tsx'
import type { Problem } from '../../failure.ts'

/** For a failure that changed nothing, in a place with no room for a notice. */
export function ProblemToast({ problem, onDone }: { problem: Problem; onDone(): void }) {
  const { t } = useTranslation()
  return <Toast text={t(`errors.${problem.code}`)} icon={<WarningIcon />} onDone={onDone} />
}
