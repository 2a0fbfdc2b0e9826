import { useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { ListedRun } from '../../../host/contract.ts'
import { Input, SearchIcon } from '../../dsh/primitives.tsx'
import { groupOf, matching } from '../../plan/listed-runs.ts'
import { runId } from '../../plan/runs.ts'
import shared from '../controls/shared.module.css'
import { Part } from '../runs/Part.tsx'
import runsCss from '../runs/runs.module.css'
import css from './plans.module.css'
import { RunRow } from './RunRow.tsx'

const GROUPS = ['needsUser', 'underWay', 'over'] as const

interface Props {
  runs: ListedRun[]
  onOpen(run: ListedRun): void
  onResume(run: ListedRun): void
}

export function RunList({ runs, onOpen, onResume }: Props) {
  const { t } = useTranslation()
  const [typed, setTyped] = useState('')
  if (runs.length === 0) return <p className={css.empty}>{t('plans.none')}</p>
  const found = matching(t, runs, typed)
  return (
    <>
      <Input
        type="search"
        className={css.search}
        icon={<SearchIcon size={14} />}
        aria-label={t('plans.search')}
        placeholder={t('plans.search')}
        value={typed}
        onChange={event => setTyped(event.target.value)}
      />
      <output className={`${shared.caption} ${css.found}`}>
        {typed.trim() && t('plans.found', { count: found.length })}
      </output>
      {GROUPS.map(group => {
        const members = found.filter(run => groupOf(run) === group)
        return (
          members.length > 0 && (
            <Part key={group} title={t(`plans.groups.${group}`)}>
              <ul className={`${shared.list} ${runsCss.box} ${css.list}`}>
                {members.map(run => (
                  <RunRow key={runId(run.ref)} run={run} onOpen={onOpen} onResume={onResume} />
                ))}
              </ul>
            </Part>
          )
        )
      })}
    </>
  )
}
