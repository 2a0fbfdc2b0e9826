import { type ReactNode, useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { AttemptUsage, Phase } from '../../../host/contract.ts'
import { Button, ChevronDownIcon, ChevronRightIcon, LinkIcon } from '../../dsh/primitives.tsx'
import { modelOf } from '../../plan/runs.ts'
import { wordPhase } from '../../plan/status.ts'
import { tokensInBrief, totalOf } from '../../plan/tokens.ts'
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
  /** The last that started. It is open until the user closes it. */
  latest: boolean
  /** Its run was ended, so it asks nothing more of the user. */
  ended?: boolean
  onOpenSession(sessionId: string): void
  /** What came of it, which stays in view when the row is closed. */
  children?: ReactNode
}

export function PhaseRow({ name, phase, usage = [], here, latest, ended, onOpenSession, children }: Props) {
  const { t } = useTranslation()
  const [toggled, setToggled] = useState<boolean>()
  const { state, sessionId, startedAt, worked, todos, earlier } = phase
  const texts = Object.entries({ report: phase.report?.notes, answer: phase.answer, note: phase.note }).filter(
    ([, text]) => text,
  ) as ['report' | 'answer' | 'note', string][]
  const expandable = texts.length > 0 || earlier.length > 0
  const open = expandable && (toggled ?? latest)
  const { label, mark } = wordPhase(t, phase, ended)
  const tokens = totalOf(usage)
  const openLabel = t('runs.openSession', { name })
  return (
    <li className={css.phase} data-state={state}>
      <StateMark mark={mark} />
      {expandable ? (
        <button type="button" className={css.name} aria-expanded={open} onClick={() => setToggled(!open)}>
          {name}
          {open ? <ChevronDownIcon /> : <ChevronRightIcon />}
        </button>
      ) : (
        <p className={css.name}>{name}</p>
      )}
      <div className={css.end}>
        <span className={css.state}>{label}</span>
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
      {sessionId !== null && (
        <p className={`${shared.caption} ${css.wide}`}>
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
        <p className={`${shared.caption} ${css.wide} ${css.clamped}`}>
          {t('runs.currentTodo')} {todos.current}
        </p>
      )}
      {children && <div className={css.wide}>{children}</div>}
      {open && (
        <div className={`${shared.stack} ${css.wide} ${css.details}`}>
          {texts.map(([kind, text]) => (
            <div key={kind} className={css.words} role="group" aria-label={t(`runs.texts.${kind}`)} tabIndex={0}>
              <p className={shared.caption} aria-hidden>
                {t(`runs.texts.${kind}`)}
              </p>
              {kind === 'answer' ? <RenderedPlan text={text} /> : <Verbatim text={text} />}
            </div>
          ))}
          {earlier.length > 0 && (
            <div className={shared.row}>
              {earlier.map((id, index) => (
                <Button key={id} size="sm" icon={<LinkIcon />} onClick={() => onOpenSession(id)}>
                  {t('runs.attempt', { number: index + 1 })}
                </Button>
              ))}
            </div>
          )}
        </div>
      )}
    </li>
  )
}
