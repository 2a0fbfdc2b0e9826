import type { TFunction } from 'i18next'
import { useTranslation } from 'react-i18next'
import type { Card, PlanStatus, Standing } from '../../../host/contract.ts'
import { Button, LinkIcon, PlanIcon } from '../../dsh/primitives.tsx'
import type { Problem } from '../../failure.ts'
import { sameReview } from '../../plan/reviews.ts'
import { OtherRuns } from '../changes/OtherRuns.tsx'
import { ProblemNotice } from '../controls/ProblemNotice.tsx'
import { Progress } from '../controls/Progress.tsx'
import css from './ResultCard.module.css'

interface Props {
  /** The session that shows the card. */
  sessionId: string
  /** Null while the command runs. */
  card: Card | null
  /** The session's latest plan, once it is known. */
  latest?: PlanStatus | null
  /** A plan was on its way to this session, and has still not arrived. */
  planMissing?: boolean
  /** Why its link could not be followed. */
  problem?: Problem
  onOpenSession(sessionId: string): void
  onOpenDialog(): void
}

function sentenceOf(t: TFunction, card: Card, sessionId: string, standing: Standing | undefined, planMissing: boolean) {
  switch (card.kind) {
    case 'started':
      return t(`cards.started.${card.phases ? 'phased' : card.route}`, {
        title: card.title,
        model: card.modelName ?? card.model.model,
      })
    case 'received':
      return card.phase
        ? t('cards.receivedPhase', {
            title: card.title,
            number: card.phase.number ?? card.phase.position + 1,
            total: card.phase.total ?? card.phase.count,
          })
        : t('cards.received', { title: card.title })
    case 'stalled':
      return standing?.state === 'stalled' || standing?.state === 'uncertain'
        ? t('cards.stalled', { title: card.title, reason: t(`errors.${card.failure.code}`) })
        : t('cards.stalledOnce', { title: card.title })
    case 'undelivered':
      return t(planMissing ? 'cards.undelivered' : 'cards.undeliveredOnce', { title: card.title })
    case 'released':
      return t('cards.released')
    case 'open':
      return t(standing ? 'cards.open' : 'cards.earlier', { title: card.title })
    case 'compacted':
      return t('cards.compacted', { before: card.before, after: card.after })
    case 'executed':
      return t(card.sessionId === sessionId ? 'standing.here' : 'standing.elsewhere')
    case 'offered':
    case 'set-aside':
    case 'amended':
    case 'failed':
      return undefined
  }
}

function linkOf(card: Card) {
  switch (card.kind) {
    case 'received':
    case 'undelivered':
      return { to: card.review.sessionId, label: 'cards.openSource' } as const
    case 'started':
    case 'executed':
      return { to: card.sessionId, label: 'cards.openTarget' } as const
    case 'failed':
      return { to: card.failure.sessionId, label: 'cards.openTarget' } as const
    default:
      return undefined
  }
}

/** A row in the conversation for one of our commands, or for a link between two sessions. */
export function ResultCard({
  sessionId,
  card,
  latest,
  planMissing = true,
  problem,
  onOpenSession,
  onOpenDialog,
}: Props) {
  const { t } = useTranslation()
  if (!card)
    return (
      <div className={css.card}>
        <Progress>{t('progress.working')}</Progress>
      </div>
    )
  if (card.kind === 'offered' || card.kind === 'set-aside' || card.kind === 'amended') return null
  const { to, label } = linkOf(card) ?? {}
  const link = to && label && to !== sessionId && (
    <Button size="sm" variant="outline" icon={<LinkIcon />} onClick={() => onOpenSession(to)}>
      {t(label)}
    </Button>
  )
  // A card stays in the log, while what it offers lapses.
  const standing = 'review' in card && latest && sameReview(card.review, latest.review) ? latest.standing : undefined
  const foundNoPlan = card.kind === 'failed' && card.failure.code === 'no-plan'
  const noPlan = latest === null ? 'errors.no-plan' : 'cards.noPlanOnce'
  return (
    <div className={css.card} data-great-plan-card={card.kind}>
      {card.kind === 'failed' && !foundNoPlan ? (
        <ProblemNotice problem={card.failure} tone="warning" actions={link} />
      ) : (
        <div className={css.row}>
          <span className={css.text}>
            <PlanIcon className={css.icon} />
            {foundNoPlan ? t(noPlan) : sentenceOf(t, card, sessionId, standing, planMissing)}
          </span>
          {link}
          {card.kind === 'open' && standing && (
            <Button size="sm" variant="outline" aria-haspopup="dialog" onClick={onOpenDialog}>
              {t('cards.show')}
            </Button>
          )}
        </div>
      )}
      {card.kind === 'executed' &&
        card.warnings.map(warning => <ProblemNotice key={warning.code} problem={warning} tone="warning" />)}
      {card.kind === 'executed' && card.beside && (
        <OtherRuns runs={card.beside} why="started" onOpenSession={onOpenSession} />
      )}
      {problem && <ProblemNotice problem={problem} />}
    </div>
  )
}
