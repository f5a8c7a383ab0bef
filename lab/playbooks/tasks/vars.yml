kubectl: '{{ bin_dir }}/kubectl --kubeconfig={{ kube_config_dir }}/admin.conf'
etcdctl: >-
  {{ bin_dir }}/etcdctl --endpoints=https://{{ hostvars[groups.etcd[0]].ip }}:2379
  --cacert={{ etcd_cert_dir }}/ca.pem --cert={{ etcd_cert_dir }}/ca.pem
  --key={{ etcd_cert_dir }}/ca-key.pem
peer_url: '{{ etcd_peer_url | default("https://" ~ ip ~ ":2380") }}'
control_plane_addresses: '{{ groups.kube_control_plane | map("extract", hostvars, "ip") }}'
