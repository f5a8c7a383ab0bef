ansible_user: root
ansible_ssh_private_key_file: /root/lab-key
ansible_python_interpreter: /usr/bin/python3

# Everything comes from the controller. kubeadm and the kubelet pull images when they need them.
files_repo: http://10.77.0.2:8080
github_url: '{{ files_repo }}'
dl_k8s_io_url: '{{ files_repo }}'
storage_googleapis_url: '{{ files_repo }}'
get_helm_url: '{{ files_repo }}'
registry_host: 10.77.0.2:5000
kube_image_repo: '{{ registry_host }}'
gcr_image_repo: '{{ registry_host }}'
docker_image_repo: '{{ registry_host }}'
quay_image_repo: '{{ registry_host }}'
github_image_repo: '{{ registry_host }}'
containerd_registries_mirrors:
  - prefix: 10.77.0.2:5000
    server: http://10.77.0.2:5000
    mirrors: [{ host: 'http://10.77.0.2:5000', capabilities: [pull, resolve] }]
download_container: false
nginx_image_tag: lab
coredns_image_tag: v1.8.4

# A node is a user namespace, and its cgroup tree has no controllers.
containerd_use_systemd_cgroup: false
containerd_disable_apparmor: true
containerd_base_runtime_spec_rlimit_nofile: 16384
containerd_runc_runtime:
  name: runc
  type: io.containerd.runc.v2
  engine: ''
  root: ''
  base_runtime_spec: cri-base.json
  options: { SystemdCgroup: 'false', BinaryName: /usr/local/sbin/runc-without-limits }
kubelet_feature_gates: [KubeletInUserNamespace=true]
kubelet_protect_kernel_defaults: false
kubelet_config_extra_args_cgroupfs: {}
kubelet_config_extra_args:
  cgroupsPerQOS: false
  enforceNodeAllocatable: []
  localStorageCapacityIsolation: false
  evictionHard: { memory.available: 100Mi }
  imageGCHighThresholdPercent: 100
kubeadm_ignore_preflight_errors: [SystemVerification, ExternalEtcdVersion]
kube_proxy_mode: iptables
kube_proxy_conntrack_max_per_core: 0
kube_proxy_conntrack_tcp_close_wait_timeout: 0s
kube_proxy_conntrack_tcp_established_timeout: 0s

# A bridge on each node with routes between them, and CoreDNS without its add-ons.
kube_network_plugin: cni
resolvconf_mode: none
enable_nodelocaldns: false
enable_dns_autoscaler: false
