import type { i18n } from 'i18next'
import type { ListedRun } from '../../host/contract.ts'
import { runId } from '../plan/runs.ts'
import { explanationOf, summaryOf, verdictOf } from '../plan/status.ts'
import { consent } from './consent.ts'

/** Has the browser tell of a run that stopped or finished, if the user asked for that. */
export function notify({ t }: i18n, run: ListedRun, onClick: () => void) {
  if (consent.getSnapshot() !== 'on') return
  const body = [summaryOf(t, run), verdictOf(t, run), explanationOf(t, run)].filter(Boolean).join('\n')
  // A run's later notification takes the place of its earlier one.
  const options = { body, tag: `great-plan/${runId(run.ref)}`, renotify: true }
  const notification = new Notification(run.title, options)
  notification.addEventListener('click', () => {
    window.focus()
    notification.close()
    onClick()
  })
}
