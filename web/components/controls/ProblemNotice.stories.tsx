import type { Meta, StoryObj } from '@storybook/react-vite'
import { ERROR_CODES } from '../../../host/contract.ts'
import { ProblemNotice } from './ProblemNotice.tsx'

const meta = {
  component: ProblemNotice,
  args: { problem: { code: 'summary-failed', detail: 'HTTP 429: rate limit reached' } },
} satisfies Meta<typeof ProblemNotice>

export default meta
type Story = StoryObj<typeof meta>

export const WithDetail: Story = {}
export const EveryCode: Story = {
  render: () => (
    <>
      {ERROR_CODES.map(code => (
        <ProblemNotice key={code} problem={{ code, limit: 16_000, actual: 16_001 }} />
      ))}
    </>
  ),
}
