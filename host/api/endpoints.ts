/** One function for each endpoint about plans and settings. */
import type { HostReport, PlanResults, SettingsPage } from '../contract.ts'
import { dialogData, estimateOf } from './dialog.ts'
import { previewOf } from '../execution/preview.ts'
import { execute, retry } from '../execution/execute.ts'
import type { Services } from '../execution/services.ts'
import { currentWords, latestSubject, namedSubject, openSession } from '../execution/standing.ts'
import { orRefuse, Refusal } from '../contract/refusal.ts'
import { releasePlan } from '../execution/keeping.ts'
import type { Handlers } from './dispatch.ts'
import { statusOf } from './status.ts'

export function planHandlers(services: Services, report: () => HostReport): Handlers<keyof PlanResults> {
  const { dsh, preferences, operations } = services
  const settingsPage = (): SettingsPage => ({
    settings: preferences.settings(),
    remembered: preferences.allRemembered(),
    host: report(),
  })
  return {
    'status': async ({ sessionId }) => statusOf(services, await dsh.open(sessionId)),
    'dialog': async ({ sessionId }) => dialogData(services, latestSubject(await openSession(dsh, sessionId)), report().unavailable),
    'estimate': async ({ review, preset }) => estimateOf(services, await namedSubject(dsh, review), preset, report().unavailable),
    'preview': async request => previewOf(services, await namedSubject(dsh, request.review), request),
    'image': async ({ sessionId, imageId }) => {
      const { earlier, planning } = currentWords(latestSubject(await openSession(dsh, sessionId)))
      const image = [...earlier, ...planning].flatMap(said => said.images).find(({ id }) => id === imageId)
      if (!image) throw new Refusal('image-unreadable', { detail: imageId })
      return orRefuse('image-unreadable', () => dsh.readImage(image))
    },
    'execute': request => execute(services, request),
    'cancel': async ({ review }) => ({ cancelled: operations.cancel(review) }),
    'wait': ({ sessionId }) => operations.outcome(sessionId),
    'retry': ({ review }) => retry(services, review),
    'release': async ({ sessionId }) => {
      const session = await openSession(dsh, sessionId)
      await releasePlan(session)
      return statusOf(services, session)
    },
    'settings': async () => settingsPage(),
    'settings.update': change => preferences.update(change).then(settingsPage),
    'settings.forget': ({ directory }) => preferences.forget(directory).then(settingsPage),
  }
}
