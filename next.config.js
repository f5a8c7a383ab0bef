/** @type {import('next').NextConfig} */
const config = {
  poweredByHeader: false,
  images: { unoptimized: true },
  serverExternalPackages: ['pg', '@prisma/adapter-pg'],
  // `npm run typecheck` does this, and a first start need not wait for it.
  typescript: { ignoreBuildErrors: true },
  turbopack: { root: import.meta.dirname },
  // `next dev` would otherwise write files of its own into the project.
  agentRules: false,
  devIndicators: false,
};

export default config;
