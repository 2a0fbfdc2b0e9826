import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as runs from '../../../test/web/run-fixtures.ts'
import { QuestionForm } from './QuestionForm.tsx'

const meta = {
  component: QuestionForm,
  args: { questions: runs.questions.slice(0, 1), busy: false, onChange: fn(), onAnswer: fn() },
} satisfies Meta<typeof QuestionForm>

export default meta
type Story = StoryObj<typeof meta>

export const One: Story = {}
export const Several: Story = { args: { questions: runs.questions } }
export const Answered: Story = { args: { answers: [{ id: 'store', selected: [], custom: 'Redis' }] } }
