import { useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { Run } from '../../host/contract.ts'
import { Loading } from '../components/controls/Loading.tsx'
import { Versions } from '../components/edits/Versions.tsx'
import { PlanText } from '../components/runs/PlanText.tsx'
import { useRunPlan } from '../hooks/useRuns.ts'

/** A run's plan, in any of its versions. A new version takes the place of the one on show. */
export function RunPlan({ run }: { run: Run }) {
  const { t } = useTranslation()
  const latest = run.edits.length
  const [chosen, setChosen] = useState({ version: latest, latest })
  const version = chosen.latest === latest ? chosen.version : latest
  const plan = useRunPlan(run.ref, version)
  if (!plan.data) return <Loading query={plan} />
  return (
    <PlanText heading={t('runs.planAsRun')} title={run.title} plan={plan.data.plan}>
      {latest > 0 && (
        <Versions
          run={run}
          version={plan.data.version}
          difference={plan.data.difference}
          onChoose={other => setChosen({ version: other, latest })}
        />
      )}
    </PlanText>
  )
}
