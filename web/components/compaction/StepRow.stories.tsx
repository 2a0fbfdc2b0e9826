import type { Meta, StoryObj } from '@storybook/react-vite'
import { form, state } from '../../../test/web/compaction-fixtures.ts'
import { StepRow } from './StepRow.tsx'

const meta = {
  component: StepRow,
  args: {
    step: form.steps[1]!,
    method: state().methods[1]!,
    first: false,
    last: false,
    problems: [],
    onChange() {},
    onMove() {},
  },
  decorators: [
    Story => (
      <ol>
        <Story />
      </ol>
    ),
  ],
} satisfies Meta<typeof StepRow>

export default meta
type Story = StoryObj<typeof meta>

export const Closed: Story = {}
export const Invalid: Story = { args: { problems: [{ field: 'steps.bulky.minChars', rule: 'min', limit: 100 }] } }
