import type { Meta, StoryObj } from '@storybook/react-vite'
import { other } from '../../test/web/change-fixtures.ts'
import * as fixtures from '../../test/web/fixtures.ts'
import { Beside } from './Beside.tsx'

export default {
  component: Beside,
  args: { sessionId: 'source' },
  parameters: { replies: { status: () => ({ ...fixtures.status(), beside: [other] }) } },
} satisfies Meta<typeof Beside>

export const AtWork: StoryObj<typeof Beside> = {}
