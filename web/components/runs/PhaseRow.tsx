import { type ReactNode, useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { AttemptUsage, Phase } from '../../../host/contract.ts'
import { Button, ChevronDownIcon, ChevronRightIcon, LinkIcon } from '../../dsh/primitives.tsx'
import { modelOf } from '../../plan/runs.ts'
import { tagsOf, wordPhase } from '../../plan/status.ts'
import { tokensInBrief, totalOf } from '../../plan/tokens.ts'
import { Commits } from '../changes/Commits.tsx'
import { CheckTag } from '../checks/CheckTag.tsx'
import { CommitId } from '../commits/CommitId.tsx'
import shared from '../controls/shared.module.css'
import { Verbatim } from '../controls/Verbatim.tsx'
import { RenderedPlan } from '../revision/RenderedPlan.tsx'
import { Elapsed } from './Elapsed.tsx'
import css from './runs.module.css'
import { StateMark } from './StateMark.tsx'

interface Props {
  name: string
  phase: Phase
  /** Of each of its attempts. */
  usage?: AttemptUsage[]
  /** It runs in the session that shows the tab. */
  here: boolean
  /** The row is open until the user closes it. Otherwise it is one line until they open it. */
  startsOpen: boolean
  /** Its run was ended, so it asks nothing more of the user. */
  ended?: boolean
  onOpenSession(sessionId: string): void
  /** What came of it. */
  children?: ReactNode
  /** These buttons come last. */
  actions?: ReactNode
}

export function PhaseRow({
  name,
  phase,
  usage = [],
  here,
  startsOpen,
  ended,
  onOpenSession,
  children,
  actions,
}: Props) {
  const { t } = useTranslation()
  const [toggled, setToggled] = useState<boolean>()
  const { state, sessionId, startedAt, worked, todos, doing, earlier } = phase
  const texts = Object.entries({ report: phase.report?.notes, answer: phase.answer, note: phase.note }).filter(
    ([, text]) => text,
  ) as ['report' | 'answer' | 'note', string][]
  const folds = sessionId !== null
  const open = !folds || (toggled ?? startsOpen)
  const { label, mark } = wordPhase(t, phase, ended)
  const tokens = totalOf(usage)
  const openLabel = t('runs.openSession', { name })
  return (
    <li className={css.phase} data-state={state}>
      <StateMark mark={mark} />
      {folds ? (
        <button type="button" className={css.name} aria-expanded={open} onClick={() => setToggled(!open)}>
          {name}
          {open ? <ChevronDownIcon /> : <ChevronRightIcon />}
        </button>
      ) : (
        <p className={css.name}>{name}</p>
      )}
      <div className={css.end}>
        <span className={css.brief}>
          {!open && tagsOf(t, phase).map(tag => <CheckTag key={tag.label} {...tag} />)}
          {!open && phase.commits.map(commit => <CommitId key={commit.id} commit={commit} />)}
          <span className={css.state}>{label}</span>
        </span>
        {sessionId && (
          <Button
            size="sm"
            aria-label={openLabel}
            title={openLabel}
            icon={<LinkIcon />}
            onClick={() => onOpenSession(sessionId)}
          />
        )}
      </div>
      {open && (
        // A row that the user works in does not fold under their hands, as it would when its check passes.
        <div className={css.body} onFocus={() => setToggled(true)}>
          {sessionId !== null && (
            <p className={shared.caption}>
              {modelOf(t, phase) ?? t('runs.unknownModel')}
              {startedAt !== null && (
                <>
                  {' '}
                  · <Elapsed startedAt={startedAt} worked={worked} />
                </>
              )}
              {tokens.total > 0 && ` · ${tokensInBrief(t, tokens)}`}
              {todos && ` · ${t('runs.todos', { done: todos.done, total: todos.total })}`}
              {here && ` · ${t('runs.here')}`}
            </p>
          )}
          {todos?.current && state !== 'done' && !ended && (
            <p className={`${shared.caption} ${css.clamped}`}>
              {t('runs.currentTodo')} {todos.current}
            </p>
          )}
          {doing && (
            <p className={`${shared.caption} ${shared.ellipsis}`} data-doing={doing.kind}>
              {doing.kind === 'call'
                ? [doing.tool, doing.subject].filter(Boolean).join(' · ')
                : t(`runs.doing.${doing.kind}`)}
            </p>
          )}
          {phase.commits.length > 0 && <Commits title={t('commits.made.list')} commits={phase.commits} />}
          {children}
          {texts.map(([kind, text]) => (
            <div
              key={kind}
              className={`${css.words} ${css.details}`}
              role="group"
              aria-label={t(`runs.texts.${kind}`)}
              tabIndex={0}
            >
              <p className={shared.caption} aria-hidden>
                {t(`runs.texts.${kind}`)}
              </p>
              {kind === 'answer' ? <RenderedPlan text={text} /> : <Verbatim text={text} />}
            </div>
          ))}
          {earlier.length > 0 && (
            <div className={`${shared.row} ${css.details}`}>
              {earlier.map((id, index) => (
                <Button key={id} size="sm" variant="outline" icon={<LinkIcon />} onClick={() => onOpenSession(id)}>
                  {t('runs.attempt', { number: index + 1 })}
                </Button>
              ))}
            </div>
          )}
          {actions}
        </div>
      )}
    </li>
  )
}
