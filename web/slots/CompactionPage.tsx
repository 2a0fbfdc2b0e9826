import type { CompactionState } from '../../host/contract.ts'
import { CompactionPanel } from '../components/compaction/CompactionPanel.tsx'
import { Loading } from '../components/controls/Loading.tsx'
import { problemOf } from '../failure.ts'
import { useCompactionEditor, useCompactionState } from '../hooks/useCompactionEditor.ts'

function Editor({ state }: { state: CompactionState }) {
  return <CompactionPanel state={state} editor={useCompactionEditor(state)} />
}

export function CompactionPage() {
  const { data, error, refetch } = useCompactionState()
  return data ? <Editor state={data} /> : <Loading problem={error ? problemOf(error) : undefined} onRetry={refetch} />
}
