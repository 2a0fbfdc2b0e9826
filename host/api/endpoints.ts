/** One function for each endpoint about plans and settings. */
import { amend } from '../approval/left-behind.ts'
import { choosePlan } from '../approval/choose.ts'
import { execute, retry } from '../approval/execute.ts'
import { previewFresh } from '../approval/preview.ts'
import { revisedSubject } from '../approval/standing.ts'
import {
  type HostReport,
  type Language,
  listedModel,
  type PlanResults,
  type RememberedChoices,
  type ReviewRef,
  type SettingsPage,
} from '../contract.ts'
import { orRefuse, Refusal } from '../contract/refusal.ts'
import type { Dsh } from '../dsh/port.ts'
import { prepareCheckpoints } from '../runs/files/take-checkpoint.ts'
import type { Services } from '../services.ts'
import { releasePlan } from '../session/keeping.ts'
import { currentWords, latestSubject, namedSubject, openSession, type Subject } from '../session/subject.ts'
import { dialogData } from './dialog.ts'
import type { Handlers } from './dispatch.ts'
import { estimateOf } from './estimate.ts'
import { sessionStatus } from './status.ts'

export function planHandlers(
  services: Services,
  report: () => HostReport,
  setLanguage: (language: Language) => void,
): Handlers<keyof PlanResults> {
  const { dsh, preferences, operations } = services
  const subjectOf = async ({ review, revision }: { review: ReviewRef; revision?: string }): Promise<Subject> =>
    revisedSubject(services, await namedSubject(dsh, review), revision)
  const settingsPage = async (): Promise<SettingsPage> => ({
    settings: preferences.settings(),
    remembered: await withNames(dsh, preferences.allRemembered()),
    storage: services.unmigrated,
    host: report(),
  })
  return {
    'status': async ({ sessionId }) => sessionStatus(services, await dsh.open(sessionId)),
    'dialog': async ({ sessionId }) => {
      // A plan from a file, an answer or before a restart was not seen being submitted.
      void prepareCheckpoints(services, sessionId)
      return dialogData(services, latestSubject(await openSession(dsh, sessionId)), report().unavailable)
    },
    'estimate': async request => estimateOf(services, await subjectOf(request), request.preset, report().unavailable),
    'preview': async request => previewFresh(services, await subjectOf(request), request),
    'image': async ({ sessionId, imageId }) => {
      const { earlier, planning } = currentWords(latestSubject(await openSession(dsh, sessionId)))
      const image = [...earlier, ...planning].flatMap(said => said.images).find(({ id }) => id === imageId)
      if (!image) throw new Refusal('image-unreadable', { detail: imageId })
      return orRefuse('image-unreadable', () => dsh.readImage(image))
    },
    'choose': async ({ review }) => {
      await choosePlan(services, review)
      await namedSubject(dsh, review)
      return null
    },
    'execute': request => choosePlan(services, request.review).then(() => execute(services, request)),
    'cancel': async ({ review, requestId }) => ({ cancelled: operations.cancel(review, requestId) }),
    'wait': ({ sessionId }) => operations.outcome(sessionId),
    'retry': ({ review }) => retry(services, review),
    'amend': request => amend(services, request).then(() => null),
    'release': async ({ sessionId }) => {
      const session = await openSession(dsh, sessionId)
      await releasePlan(session)
      return sessionStatus(services, session)
    },
    'language': async ({ language }) => {
      setLanguage(language)
      return null
    },
    'settings': settingsPage,
    'settings.update': change => preferences.update(change).then(settingsPage),
    'settings.forget': ({ directory }) => preferences.forget(directory).then(settingsPage),
  }
}

async function withNames(
  dsh: Dsh,
  remembered: { directory: string; choices: RememberedChoices }[],
): Promise<SettingsPage['remembered']> {
  if (remembered.length === 0) return []
  const [catalog, presets] = await Promise.all([dsh.catalog(), dsh.presets()])
  return remembered.map(({ directory, choices }) => ({
    directory,
    choices,
    names: {
      model: listedModel(catalog, choices.model)?.name ?? choices.model.model,
      preset: presets.find(({ id }) => id === choices.preset)?.name ?? choices.preset,
    },
  }))
}
