import type { Answer, Question } from '../../host/contract.ts'
import { QuestionForm } from '../components/runs/QuestionForm.tsx'
import { useKeptForm } from '../hooks/useKeptForm.ts'
import type { RunControls } from './run-controls.ts'

interface Props extends Pick<RunControls, 'run' | 'underWay' | 'onAct'> {
  callId: string
  questions: Question[]
}

/** The answers are kept, since the user may look at the executor's chat before they send them. */
export function ExecutorQuestions({ run, underWay, onAct, callId, questions }: Props) {
  // Some providers give many calls one id, so the questions are part of the name.
  const name = JSON.stringify([run.phases[run.position]!.sessionId, callId, questions])
  const [answers, keep] = useKeptForm<Answer[]>(`answers/${name}`)
  return (
    <QuestionForm
      questions={questions}
      answers={answers}
      busy={underWay !== undefined}
      onChange={keep}
      onAnswer={given => onAct({ kind: 'answer', callId, answers: given })}
    />
  )
}
