import type { CompactionState } from '../../host/contract.ts'
import { CompactionPanel } from '../components/compaction/CompactionPanel.tsx'
import { Loading } from '../components/controls/Loading.tsx'
import { useCompactionEditor, useCompactionState } from '../hooks/useCompactionEditor.ts'

function Editor({ state }: { state: CompactionState }) {
  return <CompactionPanel state={state} editor={useCompactionEditor(state)} />
}

export function CompactionPage() {
  const query = useCompactionState()
  return query.data ? <Editor state={query.data} /> : <Loading query={query} />
}
