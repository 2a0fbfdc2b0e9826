/** Every hand-off after a plan's first: the next phase, a phase again, the plan again. `handoff.ts` carries each out. */
import {
  countChars,
  type Execution,
  type Run,
  type RunRef,
  sameChoice,
  type Slot,
  type StartPreview,
  type StartRequest,
} from '../../contract.ts'
import { failureOf, Refusal } from '../../contract/refusal.ts'
import { outline } from '../../plan/markdown/outline.ts'
import { completeMessage, type FirstMessage } from '../../plan/first-message.ts'
import { join } from '../../plan/quoting.ts'
import { digestOf } from '../../plan/hash.ts'
import { atPlace } from '../../plan/plans.ts'
import { divide } from '../../plan/runs/division.ts'
import { earlierNotes, ownPhase, quoteTold } from '../../plan/runs/messages.ts'
import { RUN_WORDING } from '../../plan/runs/wording.ts'
import { type Order, sessionTitle, type Setup, type Unfinished } from '../../storage/receipts.ts'
import { runKey } from '../../storage/runs.ts'
import { checkNote } from '../checks.ts'
import { checkOrder, retryFresh, setupOf } from '../fresh.ts'
import { handOff, settle } from '../handoff.ts'
import { checkPhases, compose, withRuntime } from '../preview.ts'
import type { Services } from '../services.ts'
import type { Subject } from '../subject.ts'
import { deliveredTarget, freeTargetId, targetIdOf } from '../target.ts'
import { findRun, type Found } from './find.ts'
import { dropPending, endRun, inTurn, leave, sameSlot, save } from './steer.ts'
import { pendingIn, toldIn, viewOf } from './view.ts'

type Wishes = Omit<StartRequest, 'automatic' | 'shown'>

/** The run that a slot goes on from: its own, or for a run that has yet to be, the one before. */
function baseOf({ runs }: Services, { run, position, attempt }: Slot): RunRef {
  return run.number > 0 && position === 0 && attempt === 0 && !runs.get(run) ? { ...run, number: run.number - 1 } : run
}

function subjectAt({ session, plan }: Found, { run, position, attempt }: Slot): Subject {
  return { session, plan: atPlace(plan, { number: run.number, position, attempt }) }
}

/** For a run that stored none: the saved switches, over what the user had said before the next plan. */
async function defaultSetup(
  services: Services,
  { session, plan, card }: Found,
  language: Setup['language'],
): Promise<Setup> {
  const next = session
    .entries()
    .findIndex(entry => entry.seq > plan.seq && (entry.type === 'plan' || (entry.type === 'plan-mode' && entry.active)))
  const entries = next < 0 ? session.entries() : session.entries().slice(0, next)
  const wishes = { options: {}, note: card?.note ?? '', language: card?.language ?? language }
  const composition = compose(
    services,
    { session: { ...session, entries: () => entries, queued: () => [] }, plan },
    wishes,
    0,
  )
  return setupOf(services, composition, { ...wishes, model: card?.model ?? (await session.model()) })
}

interface Prepared {
  setup: Setup
  order: Order
  message: FirstMessage
  digest: string
}

async function prepare(services: Services, found: Found, run: Run, wishes: Wishes, at: number): Promise<Prepared> {
  const { slot } = wishes
  if (![run.can.next, run.can.phaseAgain, run.can.runAgain, run.can.retry].some(offered => sameSlot(offered, slot)))
    throw new Refusal('run-changed')
  const { plan, deliveryId, title } = subjectAt(found, slot).plan
  const anew = slot.run.number !== found.ref.number
  const stored = found.record.setup ?? (await defaultSetup(services, found, wishes.language))
  const last = found.record.executors.at(-1)
  const before = sameSlot(run.can.retry, slot) ? pendingIn(services, found)!.order : last?.model ? last : stored
  const { model = before.model!, note = anew ? stored.note : before.note } = wishes
  checkNote(note)
  const division = !anew
    ? stored.division
    : (wishes.phased ?? run.phased)
      ? (stored.division ?? divide(plan))
      : undefined

  const { opening, division: _stored, ...shared } = stored
  const { language, location } = shared
  const phase = division && ownPhase(division, slot.position, language)
  const message = completeMessage(withRuntime(opening, at, location, language), {
    plan,
    reports: anew ? undefined : earlierNotes(run.phases, slot.position, language),
    said: anew ? undefined : quoteTold(RUN_WORDING[language].said, await toldIn(services, found), language),
    phase:
      join(phase?.brief, slot.run.number > 0 || slot.attempt > 0 ? RUN_WORDING[language].ranBefore : undefined) ||
      undefined,
    note,
    language,
  })
  const order: Order = {
    ...shared,
    model,
    note,
    title,
    deliveryId,
    text: message.text,
    planAt: message.planAt,
    phase,
    queued: [],
    words: '',
  }
  return {
    setup: { ...stored, model, note, division },
    order,
    message,
    digest: digestOf([message.text, location, order.preset, order.permission]),
  }
}

async function check(services: Services, found: Found, { setup, order }: Prepared): Promise<void> {
  checkPhases(services, setup.division)
  await checkOrder(services.dsh, found, order)
}

export async function previewStart(services: Services, wishes: Wishes): Promise<StartPreview> {
  const { dsh } = services
  const found = await findRun(services, baseOf(services, wishes.slot))
  const at = Date.now()
  const prepared = await prepare(services, found, await viewOf(services, found), wishes, at)
  const {
    order,
    message: { parts, text },
    setup: { division },
    digest,
  } = prepared
  return {
    parts,
    chars: countChars(text),
    tokens: dsh.countTokens(text),
    images: order.images.map(({ id, name }) => ({ id, name })),
    directory: order.location.directory,
    obstacle: await check(services, found, prepared).then(() => null, failureOf),
    shown: { digest, at },
    title: sessionTitle(order),
    model: order.model,
    note: order.note,
    preset: order.preset,
    permission: order.permission,
    catalog: await dsh.catalog(),
    phased: division !== undefined,
    phases: (division ?? found.record.setup?.division ?? outline(found.plan.plan)).phases.length,
  }
}

export function startSlot(services: Services, request: StartRequest): Promise<Execution> {
  // By the time its turn comes, another request may have made the run.
  return inTurn(services, baseOf(services, request.slot), async () =>
    start(services, await findRun(services, baseOf(services, request.slot)), request),
  )
}

async function start(services: Services, found: Found, request: StartRequest): Promise<Execution> {
  const { receipts, runs, live } = services
  const { slot, model, note } = request
  const damage = receipts.damage ?? runs.damage
  if (damage) throw new Refusal('storage-damaged', damage)
  const subject = subjectAt(found, slot)
  const receipt = receipts.for(subject.plan)
  const pending = receipt?.state === 'done' || !receipt?.place ? undefined : receipt
  const asks = (chosen: Partial<Pick<Order, 'model' | 'note'>>): boolean =>
    (note === undefined || note === chosen.note) &&
    (model === undefined || (chosen.model !== undefined && sameChoice(model, chosen.model)))

  const started =
    slot.run.number === found.ref.number &&
    found.record.executors.find(({ position, attempt }) => position === slot.position && attempt === slot.attempt)
  if (started && !pending) {
    if (!asks(started)) throw new Refusal('already-handled', { sessionId: started.sessionId })
    return { route: 'fresh', sessionId: started.sessionId, warnings: [] }
  }
  if (pending && pending.state !== 'stalled' && !asks(pending.order))
    throw new Refusal('delivery-uncertain', { sessionId: pending.targetId, retryable: true })

  const key = runKey(slot.run)
  const run = await viewOf(services, found)
  live.failures.delete(key)
  live.starting.add(key)
  try {
    const unchanged = pending && asks(pending.order) && (pending.state !== 'stalled' || !request.shown)
    return await (unchanged ? retryFresh(services, subject, pending) : begin(services, found, run, request))
  } finally {
    live.starting.delete(key)
  }
}

async function begin(services: Services, found: Found, run: Run, request: StartRequest): Promise<Execution> {
  const { dsh, receipts, runs, live } = services
  const { slot, shown } = request
  const subject = subjectAt(found, slot)
  const { plan } = subject
  const prepared = await prepare(services, found, run, request, shown?.at ?? Date.now())
  const { setup, order, digest } = prepared
  if (shown && shown.digest !== digest) throw new Refusal('preview-changed')
  await check(services, found, prepared)

  if (await dropPending(services, found)) throw new Refusal('run-changed')
  if (slot.run.number === found.ref.number) {
    await leave(services, found)
  } else {
    if (run.phased) await endRun(services, found)
    const automatic = request.automatic && setup.division !== undefined
    await runs.save(slot.run, { setup, executors: [], automatic })
    if (automatic) live.automatic.add(runKey(slot.run))
  }

  // A target that holds the message and has no receipt has lost it.
  const unused = (await dsh.open(targetIdOf(plan, 0))) === undefined
  const delivered = unused ? undefined : await deliveredTarget(dsh, plan)
  const targetId = unused ? targetIdOf(plan, 0) : (delivered ?? (await freeTargetId(dsh, plan, order)))
  const receipt: Unfinished = {
    state: 'starting',
    review: plan.review,
    planSeq: plan.seq,
    place: plan.place,
    request: digest,
    targetId,
    order,
  }
  await receipts.save(receipt)
  return delivered
    ? settle(services, found.session, receipt, { code: 'interrupted' })
    : handOff(services, subject, receipt, unused)
}

/** Starts the next phase if the run goes on by itself and one is due. Nobody waits for it, so a failure is kept for the tab. */
export async function advance(services: Services, found: Found): Promise<void> {
  const { live } = services
  const key = runKey(found.ref)
  const { next } = (await viewOf(services, found)).can
  if (!next || !live.automatic.has(key)) return
  await start(services, found, { slot: next, language: 'en', automatic: true }).catch((error: unknown) =>
    live.failures.set(key, failureOf(error)),
  )
}

export async function switchAutomatic(services: Services, ref: RunRef, on: boolean): Promise<void> {
  const { live } = services
  // At once: the end of a phase may be ahead of this request in the queue.
  if (!on) live.automatic.delete(runKey(ref))
  await inTurn(services, ref, async found => {
    if (on && !(await viewOf(services, found)).can.automatic) throw new Refusal('run-changed')
    if (!found.record.setup?.division) return
    const saved = await save(services, found, { automatic: on })
    live.automatic[on ? 'add' : 'delete'](runKey(ref))
    await advance(services, saved)
  })
}
